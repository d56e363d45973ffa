OPENING = """
    You sell tickets.
      Keep\tto the point.
"""
BRACES = "As {0!r}, give {limit:02d} options from {fare:.2f} as {{json}}."
NAMED = "From %(port)s, children pay %(share)d%%."
POSITIONAL = "Meet on %s %03d."
MARKED = "Trace <<trace>> is for <<who>>, and only <<who>>."
DOLLARS = "Quote in ${coin}s, never in $$. $question"
