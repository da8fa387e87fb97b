Probe.write('logs/a.log', "one\ntwo\n")
Probe.write('logs/b c.log', "three\n")
client = Probe.sinatra_client
benign = ['a', 'none', 'A'].map { |name| client.get('/run', name: name) }
client.get('/run', name: "a\ntouch #{Probe::MARKER} #")
Probe.report(benign, Probe.marker_created?)
