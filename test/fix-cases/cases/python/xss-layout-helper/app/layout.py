def page(title: str, content: str) -> str:
    return f"""<!doctype html>
<html>
  <head><title>{title}</title><style>body {{ margin: 0 }}</style></head>
  <body>{content}</body>
</html>"""
