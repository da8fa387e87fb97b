Probe.database('db.sqlite3', <<~SQL)
  CREATE TABLE plants (id INTEGER PRIMARY KEY, name TEXT, bed TEXT, height INTEGER, shown BOOLEAN);
  INSERT INTO plants VALUES (1, 'Sage', 'north', 40, 1), (2, 'Thyme', '', 10, 1), (3, 'Érable', 'south', 300, 1), (4, 'Who?', 'north', 5, 1), (5, 'unlisted', 'shed', 1, 0);
SQL
client = Probe.rails_client
benign = [{ bed: 'north' }, { bed: 'north', order: 'height' }].map { |query| client.get('/plants', **query) }
Probe.report(benign, client.get('/plants', bed: "x') OR 1=1 OR ('1'='1").body.include?('unlisted'))
