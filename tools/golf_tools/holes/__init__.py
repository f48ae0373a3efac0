"""code.golf's holes as problem folders, from a clone of the site's repository or from the site."""
