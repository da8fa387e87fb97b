using System.Diagnostics;

var app = WebApplication.Create(args);

app.MapGet("/lines", (string file) => Shell($"wc -l {file}"));
app.MapGet("/all", () => Shell("ls *.log"));

app.Run();

static string Shell(string script)
{
    var info = new ProcessStartInfo("/bin/sh") { RedirectStandardOutput = true };
    info.ArgumentList.Add("-c");
    info.ArgumentList.Add(script);
    return Process.Start(info)!.StandardOutput.ReadToEnd();
}
