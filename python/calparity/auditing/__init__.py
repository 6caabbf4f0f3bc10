"""The record: tables, fingerprint and manifest. Named so that it does not hide `audit()`."""
