"""Rules on the order and the steadiness of what is sent."""
