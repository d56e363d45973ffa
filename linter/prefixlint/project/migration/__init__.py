"""`--migrate-to`: what changes when the requests go to another model."""
