"""Moving cards and their history in and out."""
