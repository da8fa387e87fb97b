using Microsoft.AspNetCore.Mvc;

namespace Shop.Controllers;

[Route("notes")]
public class NotesController : Controller
{
    private const string Folder = "data/docs";

    [HttpPost]
    public async Task<IActionResult> Save([FromForm] string title, [FromForm] string text)
    {
        var file = $"{Folder}/{title}.txt";
        await System.IO.File.WriteAllTextAsync(file, text);
        return Ok(new FileInfo(file).Length);
    }
}
