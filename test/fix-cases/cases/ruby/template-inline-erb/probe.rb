client = Probe.sinatra_client
benign = ['Ana', 'Zoë van Dam', ''].map { |name| client.get('/page', name: name) }
Probe.report(benign, client.get('/page', name: '<%= 6 * 7 %>').body.include?('42'))
