"""Small tools for threads, signals, ports, files and clocks, which every layer may use and which know no chatbot."""
