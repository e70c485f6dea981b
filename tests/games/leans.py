"""A roll and a keep for each lean, all with a total of 8."""

LEANS = {
    "red-pair": ("B1 B1 R3 R5", "R3 R5"),
    "red-high": ("B1 B3 R1 R5", "B3 R5"),
    "tie": ("B1 B4 R1 R4", "B4 R4"),
    "blue-high": ("B1 B5 R1 R3", "B5 R3"),
    "blue-pair": ("B3 B5 R1 R1", "B3 B5"),
}


def blue_pair(total):
    """A roll, and the keep of two blue dice that makes `total`."""
    keep = f"B{total // 2} B{total - total // 2}"
    return f"{keep} R1 R2", keep
