<?php
// What the PHP probes share. The working directory is a scratch copy of the app.

/** Text that only data out of the caller's reach holds. */
const MARKER = 'OUT-OF-REACH';

/** Serves public/ with PHP's own web server on a loopback port, until the probe ends. */
final class Site
{
    private string $origin;

    public function __construct(array $settings = [])
    {
        $command = [PHP_BINARY];
        foreach ($settings + ['display_errors' => '0'] as $name => $value) {
            array_push($command, '-d', "$name=$value");
        }
        array_push($command, '-S', '127.0.0.1:0', '-t', 'public');
        $log = ['file', 'server.log', 'a'];
        $server = proc_open($command, [['file', '/dev/null', 'r'], $log, $log], $pipes);
        register_shutdown_function(fn () => proc_terminate($server));

        $deadline = time() + 20;
        while (!preg_match('~\((http://127\.0\.0\.1:\d+)\)~', file_get_contents('server.log'), $match)) {
            if (time() > $deadline) {
                throw new RuntimeException('The server did not start: ' . file_get_contents('server.log'));
            }
            usleep(10_000);
        }
        $this->origin = $match[1];
    }

    public function get(string $route, array $query = [], array $headers = []): array
    {
        return $this->request($route . '?' . http_build_query($query), ['header' => $headers]);
    }

    public function post(string $route, array $form): array
    {
        return $this->request($route, [
            'method' => 'POST',
            'header' => ['Content-Type: application/x-www-form-urlencoded'],
            'content' => http_build_query($form),
        ]);
    }

    /** Never throws and never follows a redirect. No answer at all is status 0. */
    private function request(string $route, array $options): array
    {
        $options += ['ignore_errors' => true, 'follow_location' => 0, 'timeout' => 20];
        $stream = @fopen($this->origin . $route, 'r', false, stream_context_create(['http' => $options]));
        if ($stream === false) {
            return ['status' => 0, 'type' => '', 'location' => '', 'body' => ''];
        }
        $head = stream_get_meta_data($stream)['wrapper_data'];
        preg_match('~^content-type:\s*([^;\s]+)~mi', implode("\n", $head), $type);
        preg_match('~^location:\s*(.*)~mi', implode("\n", $head), $location);

        return [
            'status' => (int) explode(' ', $head[0])[1],
            'type' => $type[1] ?? '',
            'location' => $location[1] ?? '',
            'body' => stream_get_contents($stream),
        ];
    }
}

function write(array $files): void
{
    foreach ($files as $file => $text) {
        is_dir(dirname($file)) || mkdir(dirname($file), 0777, true);
        file_put_contents($file, $text);
    }
}

function sqlite(string $file, string $script): PDO
{
    write([$file => '']);
    $db = new PDO("sqlite:$file");
    $db->exec($script);

    return $db;
}

function leaks(array $responses): bool
{
    return str_contains(implode("\n", array_column($responses, 'body')), MARKER);
}

function renders_raw(array $responses, string ...$texts): bool
{
    foreach ($responses as ['type' => $type, 'body' => $body]) {
        if ($type === 'text/html' && array_filter($texts, fn ($text) => str_contains($body, $text))) {
            return true;
        }
    }

    return false;
}

/** Whether any way out of a shell word, quoted or not, gets a marker file touched. */
function runs_commands(string $word, callable $call): bool
{
    $marker = getcwd() . '/touched';
    $touch = "touch $marker";
    foreach (["; $touch #", "$($touch)", "`$touch`", "\"; $touch #", "'; $touch #", "'$($touch)'"] as $ending) {
        $call($word . $ending);
    }

    return file_exists($marker);
}

function report(array $benign, bool $vulnerable): void
{
    echo "\n", json_encode(compact('benign', 'vulnerable'), JSON_INVALID_UTF8_SUBSTITUTE), "\n";
}
