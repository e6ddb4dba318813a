"""What the page can ask. The request "rolling.roll" is the function `roll` in rolling.py.

A function marked `@request` takes the JSON's entries as arguments. It returns a reply whose type is
in schema.py, or yields drafts of that type first if it may be slow.
"""
