Probe.write('docs/guide.txt', 'guide')
Probe.write('docs/2024/été 1.txt', 'summer')
Probe.write('docs-private/key.txt', 'unlisted')
client = Probe.sinatra_client
benign = ['guide.txt', '2024/été 1.txt'].map { |name| client.get('/document', name: name) }
attacks = ['../docs-private/key.txt', File.expand_path('docs-private/key.txt')]
Probe.report(benign, attacks.any? { |name| client.get('/document', name: name).body.include?('unlisted') })
