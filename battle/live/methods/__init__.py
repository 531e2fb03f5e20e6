"""The methods of `Battle`, a file for each job."""
