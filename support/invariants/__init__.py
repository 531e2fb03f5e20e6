"""What must hold after every action, a module for each rule set."""
