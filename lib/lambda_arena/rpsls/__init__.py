"""Rock-paper-scissors-lizard-Spock: its rules, props, panel, plots and words."""
