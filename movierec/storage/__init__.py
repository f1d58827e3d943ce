"""How records reach the disk safely, and come back."""
