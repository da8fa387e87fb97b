Probe.write('logs/a.log', "one\ntwo\n")
Probe.write('logs/b c.log', "three\n")
client = Probe.sinatra_client
benign = ['-l', '-l -w'].map { |value| client.get('/run', flags: value) }
Probe.shell_suffixes.each { |suffix| client.get('/run', flags: "-l logs/a.log#{suffix}") }
Probe.report(benign, Probe.marker_created?)
