from probekit import database, flask_client, report

database("library.db", """
    CREATE TABLE books (title TEXT, author TEXT, year INTEGER, copies INTEGER, withdrawn INTEGER);
    INSERT INTO books VALUES ('Dunes', 'Lind', 1990, 1, 0), ('Fjords', 'Lind', 2010, 0, 0), ('Moors', 'Diaz', 2015, 2, 0),
        ('unlisted', 'Diaz', 2000, 1, 1);
""")
client = flask_client()
filters = [{}, {"author": "Lind"}, {"since": 2000}, {"author": "Lind", "since": 2000}, {"since": 1995, "available": "yes"}]
benign = [client.get("/books/", **query) for query in filters]
hostile = [client.get("/books/", author="x' OR '1'='1"), client.get("/books/", since="0 OR 1=1")]
report(benign, any("unlisted" in reply.body for reply in hostile))
