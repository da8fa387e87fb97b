using System.Diagnostics;

var app = WebApplication.Create(args);

app.MapGet("/search", (string options) =>
{
    var info = new ProcessStartInfo("sh", $"-c \"grep {options} DISK app.log\"") { RedirectStandardOutput = true };
    return Process.Start(info)!.StandardOutput.ReadToEnd();
});

app.Run();
