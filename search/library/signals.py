from django.dispatch import Signal

# Sent inside the transaction that stores a conversion, with `conversion` (the row) and `prepared`.
conversion_saved = Signal()
