using Microsoft.AspNetCore.Mvc;

namespace Shop.Controllers;

[Route("reports")]
public class ReportsController : Controller
{
    [HttpGet]
    public IActionResult Read(int year)
    {
        try
        {
            return Ok(System.IO.File.ReadAllText($"private-store/{year}.txt"));
        }
        catch (IOException e)
        {
            return StatusCode(500, $"Could not read the report for {year}: {e}");
        }
    }
}
