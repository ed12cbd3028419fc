"""Short spoken scenes, each with the score that it should end on."""
