using System.Diagnostics;

var app = WebApplication.Create(args);

app.MapGet("/search", (string word) =>
{
    var info = new ProcessStartInfo("grep", $"-h \"{word}\" app.log") { RedirectStandardOutput = true };
    using var process = Process.Start(info)!;
    return process.StandardOutput.ReadToEnd();
});

app.Run();
