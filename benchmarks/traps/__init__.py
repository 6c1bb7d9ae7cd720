"""How many planted traps the checks catch in public tables, and how often they warn of untouched ones."""
