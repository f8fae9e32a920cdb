"""The laws of each kind of component. A law is a `law_` method of a case, and its docstring states it."""
