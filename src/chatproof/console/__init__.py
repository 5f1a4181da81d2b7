"""What all commands share: options, exit statuses, printing, and conversations outside pytest."""
