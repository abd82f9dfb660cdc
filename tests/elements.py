"""HTML as a browser parses it, queried with CSS selectors.

The names are Beautiful Soup's. The parser is Lexbor, since a parser written in Python takes longer
over a page than the site takes to serve it.
"""

from selectolax.lexbor import LexborHTMLParser


def parse(markup):
    return Element(LexborHTMLParser(markup).root.parent)


class Element:
    def __init__(self, node):
        self._node = node
        self.name = node.tag

    def select(self, selector):
        """The descendants that match, in the order of the page."""
        # Lexbor includes the node itself, and repeats one that two selectors of a list match.
        nodes = {node.mem_id: node for node in self._node.css(selector)}
        nodes.pop(self._node.mem_id, None)
        return [Element(node) for node in nodes.values()]

    def select_one(self, selector):
        return next(iter(self.select(selector)), None)

    def get_text(self):
        return self._node.text()

    def get(self, attribute, default=None):
        attributes = self._node.attributes
        return attributes[attribute] or "" if attribute in attributes else default

    def __getitem__(self, attribute):
        return self._node.attributes[attribute] or ""

    def __repr__(self):
        return self._node.html

    @property
    def text(self):
        return self.get_text()

    @property
    def main(self):
        return self.select_one("main")
