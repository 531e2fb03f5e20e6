"""What must hold after every action, a module for each rule set. One with secrets can `disguise` them."""
