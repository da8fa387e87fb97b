using System.Diagnostics;
using Microsoft.AspNetCore.Mvc;

namespace Shop.Controllers;

[Route("logs")]
public class LogsController : Controller
{
    [HttpGet]
    public async Task<string> Count(string word)
    {
        using var process = new Process
        {
            StartInfo =
            {
                FileName = "/bin/bash",
                Arguments = "-c \"grep '" + word + "' app.log | sort\"",
                RedirectStandardOutput = true,
            },
        };
        process.Start();
        return await process.StandardOutput.ReadToEndAsync();
    }
}
