CLOSED = {"Vigo", "Cork", "Brest"}
TOPICS = {"fares", "cabins", "pets", "bicycles", "meals", "delays", "parking", "luggage"}
