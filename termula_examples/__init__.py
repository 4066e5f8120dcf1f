"""The examples that Termula's shipped models were trained on. Only training and fold models need them."""
