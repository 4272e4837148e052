"""What a target database must provide, and the steps that all of them share."""
