using System.Data.Common;
using Microsoft.Data.Sqlite;

namespace Shop;

public record Person(int Id, string Name, string? City);

public interface IPeople
{
    string Add(Person person);
}

public class People : IPeople
{
    public string Add(Person person)
    {
        using DbConnection connection = new SqliteConnection("Data Source=app.db");
        connection.Open();
        using var command = connection.CreateCommand();
        command.CommandText = "INSERT INTO people (id, name, city) " +
                              $"VALUES ({person.Id}, '{person.Name}', '{person.City}') " +
                              "RETURNING name || '/' || city";
        return (string)command.ExecuteScalar()!;
    }
}
