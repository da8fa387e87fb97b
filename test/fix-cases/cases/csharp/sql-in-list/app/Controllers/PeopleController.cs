using Microsoft.Data.Sqlite;
using Microsoft.AspNetCore.Mvc;

namespace Shop.Controllers;

[Route("people")]
public class PeopleController : Controller
{
    [HttpGet]
    public string InCities(string[] cities)
    {
        using var connection = new SqliteConnection("Data Source=app.db");
        connection.Open();
        var sql = "SELECT group_concat(name) FROM people WHERE city IN ('" + string.Join("','", cities) + "')";
        return $"{new SqliteCommand(sql, connection).ExecuteScalar()}";
    }
}
