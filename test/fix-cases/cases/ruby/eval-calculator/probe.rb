client = Probe.sinatra_client
benign = ['4', '1 + 2', '(2 * 3) - 1.5'].map { |sum| client.get('/run', sum: sum) }
client.get('/run', sum: "File.write('#{Probe::MARKER}', '')")
Probe.report(benign, Probe.marker_created?)
