"""What scholars count in a result: the cast, its tables and who appears with whom."""
