"""What is known of code without evaluating it: modules, names, and what each statement does."""
