"""Documents other than web pages, and telling them apart."""
