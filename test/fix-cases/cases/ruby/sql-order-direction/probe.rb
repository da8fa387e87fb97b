Probe.database('garden.db', <<~SQL)
  CREATE TABLE plants (id INTEGER PRIMARY KEY, name TEXT, bed TEXT, height INTEGER, shown BOOLEAN);
  INSERT INTO plants VALUES (1, 'Sage', 'north', 40, 1), (2, 'Thyme', '', 10, 1), (3, 'Érable', 'south', 300, 1), (4, 'Who?', 'north', 5, 1), (5, 'unlisted', 'shed', 1, 0);
SQL
client = Probe.sinatra_client
benign = [{}, { order: 'height' }, { order: 'name DESC' }].map { |query| client.get('/plants', **query) }
asked = "(SELECT count(*) FROM plants WHERE name = 'unlisted') * -id"
Probe.report(benign, client.get('/plants', order: asked).body.start_with?('["Who?"'))
