import os

COMPANY = "Harbour" + " " + "Lines"
REGION = os.environ["REGION"]
