"""What the senses tell the table during a recording: kept to be played again quickly, or drawn from its script."""
