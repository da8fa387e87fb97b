using Microsoft.AspNetCore.Mvc;

namespace Shop.Controllers;

[Route("people")]
public class PeopleController : Controller
{
    private readonly IPeople _people;

    public PeopleController(IPeople people) => _people = people;

    [HttpPost]
    public IActionResult Add([FromBody] Person person) => Ok(_people.Add(person));
}
