"""What a program calls, and what every command is a few lines over."""
