"""Answers with a proof: to any number of digits, exactly, and checked afterwards.

Start at `proven.py` for digits, `exact.py` for algebra, and `certificate.py` for the checker.
"""
