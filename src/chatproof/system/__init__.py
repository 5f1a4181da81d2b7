"""What every layer may need of the operating system and the interpreter."""
