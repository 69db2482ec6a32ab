"""Reads boards from JSON Lines and JSON documents.

detect.py tells the two apart. A document is then passed over twice, by offsets (text.py), so that little is decoded:

    places.py     finds the path of its boards, and asks boards.py what a value looks like
    walk.py       follows that path, and lists the items there with the rules around them
    document.py   decodes each item once, alone or in a block

paths.py has the steps that both passes take. A line of JSON Lines (lines.py) needs no search. In both formats,
objects.py turns an object into a row of a table, and values.py has the decoders.
"""
