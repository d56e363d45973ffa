"""File formats: from bytes to trees and values with positions."""
