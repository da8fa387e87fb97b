using Microsoft.Data.Sqlite;
using Microsoft.AspNetCore.Mvc;

namespace Shop.Controllers;

[Route("people")]
public class PeopleController : Controller
{
    [HttpGet]
    public IActionResult Find(string city)
    {
        using (var connection = new SqliteConnection("Data Source=app.db"))
        {
            connection.Open();
            using (var command = new SqliteCommand("SELECT name FROM people WHERE city = '" + city + "' ORDER BY id DESC", connection))
            using (var reader = command.ExecuteReader())
            {
                return reader.Read() ? Ok(reader.GetString(0)) : NotFound();
            }
        }
    }
}
