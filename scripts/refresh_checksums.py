"""Record the checksums of the files in src/antecede/data. Run it after changing any of them."""

from antecede.runtime.folder import refresh_shipped

if __name__ == "__main__":
    refresh_shipped()
